from .engine.jigsaw import Jigsaw as Jigsaw
from .errors import CamguiError as CamguiError
