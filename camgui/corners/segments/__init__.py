"""Ray, ellipse and spline segments, fitted to the grey levels along the straight runs."""
