"""nbgrader's settings, which a class folder's nbgrader_config.py applies."""

from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader.converters import GenerateAssignment, GenerateFeedback
from traitlets.config import Config

from .filling import GUIDE
from .rebuilding import Rebuild
from .running import Run


class RemoveGuides(steps.NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        nb.cells = [cell for cell in nb.cells if GUIDE not in cell.metadata.get("tags", [])]
        return nb, resources


def configure(c: Config) -> None:
    c.CourseDirectory.course_id = "density"
    c.GenerateAssignment.preprocessors = [
        RemoveGuides,
        *GenerateAssignment.class_traits()["preprocessors"].default(),
    ]
    c.Autograde.sanitize_preprocessors = [Rebuild, steps.OverwriteCells, steps.CheckCellMetadata]
    c.Autograde.autograde_preprocessors = [Run, steps.SaveAutoGrades]
    c.GenerateFeedback.preprocessors = [
        RemoveGuides,
        steps.ClearHiddenTests,
        *GenerateFeedback.class_traits()["preprocessors"].default(),
    ]
