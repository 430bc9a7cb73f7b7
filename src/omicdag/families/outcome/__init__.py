"""Linear, logistic and Cox regression for an outcome."""
