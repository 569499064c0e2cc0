"""From raw columns to the matrix that learners see, with statistics of the training rows alone."""
