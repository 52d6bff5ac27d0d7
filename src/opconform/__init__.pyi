from opconform.api.report import Report
from opconform.api.running import run
from opconform.errors import InputError

__all__ = ["InputError", "Report", "run"]
__version__: str
