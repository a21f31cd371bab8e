"""Human evaluation: blinded sheets for raters, and statistics on what they send back."""
