"""Video files, and the MPEG streams in DICOM files."""
