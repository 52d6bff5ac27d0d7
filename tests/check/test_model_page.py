"""The page of a checked model, in a browser."""

from support.models import check, layers, planted
from support.pages import CHROMIUM, expect, show, sync_api

HOSTILE = "</script><img src=x onerror=alert(1)>"


def test_the_plot_leads_to_each_node_and_names_stay_text(tmp_path):
    model = layers(1)
    model.graph.node[0].name = HOSTILE
    check(model, planted("bias0"), out=tmp_path)
    uri = (tmp_path / "report.html").as_uri()
    with sync_api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        show(page, uri)
        expect(page.locator("figure.along a")).to_have_count(6)
        page.locator("figure.along a:has(.wrong)").click()
        expect(page.locator("h1")).to_have_text("node/bias0")
        show(page, uri)
        page.locator("figure.along a").first.click()
        expect(page.locator("main")).to_contain_text(f"Node: {HOSTILE}")
        assert page.locator("img").count() == 0
        show(page, uri)
        page.locator(".finding h3 a").click()
        expect(page.locator(".banner")).to_contain_text("weights and activations of your model")
