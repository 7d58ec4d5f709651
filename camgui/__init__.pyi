from .engine.jigsaw import Jigsaw as Jigsaw
from .errors import CamguiError as CamguiError
from .io.read import read_scan as read_scan
from .io.scan import Scan as Scan
from .outline.model import Outline as Outline
from .outline.propagate import propagate as propagate
from .study.measure import Measurements as Measurements
from .study.measure import measure as measure
