"""Makes an editable install of the project import from goalify's scratch copy of it."""
import os
import sys


def _redirect():
    project, copy = os.environ.get("GOALIFY_PROJECT"), os.environ.get("GOALIFY_COPY")

    def moved(path):
        real = os.path.realpath(path)
        if path and project and (real + os.sep).startswith(project + os.sep):
            return copy + real[len(project):]
        return path

    sys.path[:] = map(moved, sys.path)
    for name, finder in list(sys.modules.items()):
        if name.startswith("__editable__"):
            mapping = getattr(finder, "MAPPING", {})
            mapping.update({module: moved(path) for module, path in mapping.items()})

    # This file hides any sitecustomize that the interpreter has of its own.
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [path for path in sys.path if os.path.abspath(path) != here]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


_redirect()
