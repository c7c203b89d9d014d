import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { pageTest } from "./browser.js";
import { bobbin, scratchFile } from "./files.js";

pageTest("the size view answers, and keeps its question in the URL", async (reader) => {
  await reader.open("v=1&view=size");
  await reader.sees({ Threads: 14, "Mean wait": "435 µs", "p99 wait": "7.14 ms" });
  await reader.set("p99", "1ms");
  await reader.sees({ Threads: 18 });
  await reader.set("threads", "10");
  await reader.sees({ "Mean wait": "∞" });
  assert.match(await reader.text(".caveat"), /grows for ever/);
  await reader.set("queue", "50");
  const link = await reader.fragment();
  assert.equal(link, "v=1&view=size&rate=1000&service=10ms&threads=10&queue=50");
  await reader.open(link);
  await reader.sees({ "Turned away": "1.83%", "Mean wait": "23.8 ms" });
  await reader.set("cores", "4");
  await reader.set("compute", "1ms");
  assert.match(await reader.text(".summary"), /= 40 threads/);
  await reader.set("rate", "<b>");
  assert.match(await reader.complaint("rate"), /Rate must be a number, not '<b>'/);
  await reader.follow("v=1&view=size&cores=8&wait=50ms&compute=5ms");
  assert.match(await reader.text(".summary"), /^88 threads/);
  await reader.set("rate", "100");
  await reader.sees({ Threads: 8 });
});

pageTest("a new question is charted whole", async (reader) => {
  await reader.open("v=1&view=size");
  await reader.press("Zoom in");
  assert.match(await reader.fragment(), /zoom=/);
  await reader.set("rate", "5000");
  assert.doesNotMatch(await reader.fragment(), /zoom=/);
  await reader.chart("Wait against threads").press("ArrowUp");
  assert.match(await reader.readout("Wait against threads"), /^51 threads: mean wait .*, p99 /);
});

pageTest("a vanishing figure is not written out in zeros", async (reader) => {
  await reader.open("v=1&view=size&rate=1000&service=10ms&threads=60");
  await reader.sees({ "Mean wait": "<1 ns", "Mean queue": "<0.001", "Turned away": "0%" });
});

pageTest("a page from bobbin fit opens at the fit, and gives a link", async (reader, page) => {
  const [csv, html] = [scratchFile("runs.csv"), scratchFile("fit.html")];
  writeFileSync(csv, "1,1e13\n2,1.88e13\n4,3.27e13\n8,4.71e13\n16,4.96e13\n");
  const fit = JSON.parse(bobbin("fit", csv, "--json", "-o", html));
  await page.goto(String(pathToFileURL(html)));
  await page.getByRole("img", { name: /^Throughput against threads.* \d\d\.\dT$/ }).waitFor();
  assert.match(await reader.text(".lesson"), new RegExp(`^${fit.best_threads} threads`));
  assert.match(await reader.text(".legend"), /Best$/);
  const summary = await reader.text(".summary");

  await page.getByRole("button", { name: "Size", exact: true }).click();
  await page.reload();
  await page.getByRole("button", { name: "Scaling" }).click();
  assert.equal(await reader.text(".summary"), summary);

  await reader.open(await reader.fragment());
  assert.equal(await reader.text(".summary"), summary);
});

pageTest("the fit view says how to get a fit, and what is wrong with a link", async (reader) => {
  await reader.open("v=1&view=fit");
  assert.match(await reader.text(".summary"), /bobbin fit/);
  await reader.follow("v=1&view=fit&usl=9,2,0&amdahl=9,0&points=1:9");
  assert.match(await reader.text("#notice"), /contention must be at most 1/);
  await reader.follow("v=1&view=fit&usl=9,0,0&amdahl=9,0&points=1:9");
  assert.match(await reader.text("#notice"), /4 or more different thread counts/);
});
