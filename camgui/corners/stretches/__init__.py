"""Lines, arcs and splines, fitted to the grey levels along the runs."""
