"""The learners that train dichotomizers."""
