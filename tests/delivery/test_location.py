import pytest

from services.delivery.location import locate
from services.model import SetupError


@pytest.mark.parametrize(
    ("url", "kind", "addresses", "options"),
    [
        ("redis://h", "single", "h:6379", {}),
        ("redis://u:p%2Fw@h:1/2", "single", "h:1", {"username": "u", "password": "p/w", "db": 2}),
        ("redis://:p@w,x@h", "single", "h:6379", {"password": "p@w,x"}),
        ("unix:///a%20b/s?db=3", "single", "/a b/s", {"db": 3}),
        ("redis+sentinel://:p@a,b:2/m/4", "sentinel", "a:26379 b:2", {"password": "p", "db": 4}),
        ("redis+sentinel://a/m/", "sentinel", "a:26379", {"db": 0}),
        ("redis+cluster://[::1]:1, [::2]/0", "cluster", "::1:1 ::2:6379", {}),
    ],
)
def test_a_url_names_its_servers(url, kind, addresses, options):
    found = locate(url)
    assert (found.kind, " ".join(map(str, found.addresses))) == (kind, addresses)
    assert found.options.items() >= options.items()


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("localhost:6379", "redis://host"),
        ("redis://a,b", "redis://host"),
        ("redis://:secret@h:port", "redis://host"),
        ("redis://:secret/x@h", "%2F"),
        ("redis://h?wait_replicas=yes", "redis://host"),
        ("redis+ring://:secret@h", "redis+cluster://"),
        ("redis+sentinel://:secret@h", "/mymaster"),
        ("redis+cluster://:secret@h/1", "only database 0"),
    ],
)
def test_a_wrong_url_gets_its_remedy_without_the_password(url, words):
    with pytest.raises(SetupError) as refused:
        locate(url)
    assert words in str(refused.value)
    assert "secret" not in str(refused.value)
