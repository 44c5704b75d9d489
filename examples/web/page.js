// Hands the rule to host.c, and draws the odds that come back.
"use strict";

function show({ rows = [], error = "" }) {
  const table = document.getElementById("odds");
  const likeliest = rows.reduce((most, row) => Math.max(most, row.p), 0);
  document.getElementById("error").textContent = error;
  table.replaceChildren();
  for (const { label, p } of rows) {
    const row = table.insertRow();
    row.appendChild(document.createElement("th")).textContent = label;
    row.insertCell().textContent = `${(100 * p).toFixed(2)}%`;
    row.insertCell().appendChild(document.createElement("div")).style.width = `${(100 * p) / likeliest}%`;
  }
}

loadTalus().then((talus) => {
  const run = talus.cwrap("run", "string", ["string"]);
  const button = document.getElementById("run");
  button.onclick = () => show(JSON.parse(run(document.getElementById("rule").value)));
  button.disabled = false;
  button.click();
}, (error) => show({ error: `Talus could not start: ${error}` }));
