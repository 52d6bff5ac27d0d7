"""The lossless image formats that ImageDecoder's cases use. Each module writes its format and reads it.

A reader gives rows, columns and RGB. It raises ValueError for a damaged file, or one whose pixels are in doubt.
"""
