"""What leaves the course folder: the students' handout and the Gradescope bundle."""
