"""Keep Streamlit from asking outside services about this machine."""

from streamlit import net_util


def stop_address_lookups() -> None:
    """Before it refuses a page from another site, Streamlit would ask a web service for our address.

    No setting turns that off. None is its own answer to a failed look-up, and the page is still refused.
    """
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
