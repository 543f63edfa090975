"""A class as a learning management system hands it over, and its marks as one takes them back."""
