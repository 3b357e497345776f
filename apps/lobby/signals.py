from django.dispatch import Signal

invitation_opened = Signal()  # request: somebody who is not in it yet sees a room's or a club's invitation
