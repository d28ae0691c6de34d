"""The parts of the exported site, and the settings that Sphinx builds it with."""
