from opconform.api.checking import check
from opconform.api.conformance import assert_conforms
from opconform.api.report import Report
from opconform.api.running import run
from opconform.errors import InputError

__all__ = ["InputError", "Report", "assert_conforms", "check", "run"]
__version__: str
