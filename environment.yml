# conda env create -f environment.yml && conda activate lecturekit && pip install .
name: lecturekit
channels:
  - conda-forge
dependencies:
  - python=3.12
  - anywidget>=0.9.18
  - beautifulsoup4>=4.13
  - contourpy>=1.3
  - ipykernel>=7.4
  - ipywidgets>=8.1
  - lazy-loader>=0.4
  - matplotlib-base>=3.10
  - nbval>=0.11
  - numpy>=2.0
  - pandas>=2.2
  - pillow>=11
  - pip
  - scipy>=1.14
  - tqdm>=4.66
  - pip:  # conda-forge is behind on JupyterLab and calamine, and its Voilà would bring that older one
      - jupyterlab>=4.7
      - python-calamine>=0.12
      - voila>=0.5.8
