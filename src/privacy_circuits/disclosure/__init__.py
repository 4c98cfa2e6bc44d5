"""What a model discloses when it is given information and a job."""
