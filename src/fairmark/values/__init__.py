"""Values as they cross the sandbox wall: their encoding, comparison and display."""
