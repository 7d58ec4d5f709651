"""The old home of `Listing`."""

from camgui.io.read.catalogue import Listing as Listing
from camgui.io.read.catalogue import list_folder as list_folder
