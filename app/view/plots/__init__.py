"""What the plots of the recent past have in common. Their panels are in app/view/panels."""
