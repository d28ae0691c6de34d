"""What the course adds to a Jupyter server. pyproject.toml installs the files beside this one."""

from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    from .opening import serve_course_code
    from .saving import before_save
    from .slides import serve_slides

    serve_slides(server)
    server.contents_manager.register_pre_save_hook(before_save)
    serve_course_code(server)
