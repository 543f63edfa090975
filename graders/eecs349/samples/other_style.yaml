about: Right, with decimal commas, other words, tabs and the prior included.
