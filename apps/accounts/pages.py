from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from apps.accounts import bans, restoring
from apps.accounts.access import local_path


@require_safe
def welcome(request: HttpRequest) -> HttpResponse:
    destination = local_path(request.GET.get("next"))
    if request.user.is_authenticated:
        return redirect(destination)
    bans.refuse_banned_session(request.session)
    return render(request, "accounts/welcome.html", {"next": destination})


@require_safe
def login(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/login.html", {"next": local_path(request.GET.get("next"))})


@require_http_methods(["GET", "HEAD", "POST"])
def restore(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link spends nothing, for a chat program opens it too."""
    if request.method != "POST":
        return render(request, "accounts/restore.html", {"owner": restoring.owner_of(token)})
    auth.login(request, restoring.restore(token))
    return redirect("/me#password")
