"""A class as a learning management system hands it over, and its marks as one takes them back.

Each system has one module, with `uploads` for its export and `layout` for its grade sheet.
"""
