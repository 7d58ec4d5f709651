from .engine.jigsaw import Jigsaw as Jigsaw
from .errors import CamguiError as CamguiError
from .outline.model import Outline as Outline
from .study.measure import Measurements as Measurements
from .study.measure import measure as measure
