"""Set-up from the tablet: choosing and aiming cameras, levelling the plate, and trying it all."""
