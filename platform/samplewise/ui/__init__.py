"""The page kit: navigation, forms, panels and the theme."""
