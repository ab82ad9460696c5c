"""The Files page: folders and data sets."""
