# For Gradescope's manual Docker configuration, and for grading on macOS and Windows.
# Gradescope sets CMD and ENTRYPOINT itself.
FROM gradescope/autograder-base:ubuntu-22.04
COPY . /autograder/source
RUN install -m 755 /autograder/source/run_autograder /autograder/run_autograder \
 && bash /autograder/source/setup.sh
