"""Whose projects a browser sees: the user's own, or in shared mode that visitor's alone."""

import os
import secrets

import streamlit as st
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import Response

from eotdash.errors import InputError
from eotdash.workspace.home import projects_folder
from eotdash.workspace.shelf import Shelf

COOKIE = "eotdash_visitor"
COOKIE_SECONDS = 365 * 24 * 3600


def is_shared() -> bool:
    return os.environ.get("EOTDASH_SHARED", "") not in ("", "0")


def shelf() -> Shelf:
    if not is_shared():
        return Shelf(projects_folder())
    visitor = st.context.cookies.get(COOKIE)
    if not visitor:
        raise InputError("This shared dashboard needs a cookie to find your projects. Allow it, then reload.")
    return Shelf(projects_folder(visitor))


class VisitorCookie(BaseHTTPMiddleware):
    """In shared mode, give each browser a random key with its first page, and renew it with later ones."""

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = await call_next(request)
        if is_shared() and "text/html" in request.headers.get("accept", ""):
            key = request.cookies.get(COOKIE) or secrets.token_urlsafe(32)
            secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
            response.set_cookie(COOKIE, key, COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure)
        return response
