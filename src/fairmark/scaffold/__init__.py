"""Starting an assignment from a solution."""
