"""MP4, MOV and AVI clips, and the MPEG streams in DICOM files."""
