"""Every place that shows a file decodes it alike."""

SOURCE = '# coding: gbk\r\nname = "库存"; from source.modules.stock.stock import gone\r\n'
LINE = SOURCE.split("\r\n")[1]


def test_python_in_its_own_encoding_is_shown_as_its_author_sees_it(shop):
    shop.git("init")
    shop.git("add", "-A")
    shop.git("commit", "-m", "All")
    shop.call("module_create", name="old")
    shop.put("source/modules/old/old.py", SOURCE.encode("gbk"))
    assert f"{LINE}\n```" in shop.call("module_read", module="old")
    assert f"| {LINE}\n" in shop.run("check", "--no-daemon").stdout
    shop.call("review_packet")
    assert f"+{LINE}\n" in shop.read(".yanxi/review/packet.md")
