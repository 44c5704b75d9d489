-- Looking at a page in headless Chromium.
local shell = require "spec.support.shell"
local talus = require "talus"

-- The pages let no foreign script in, so the probe runs in another page that frames them.
local HOST = [[
<!doctype html><meta charset="utf-8"><iframe src="%s" width="%d" height="900"></iframe><pre></pre>
<script>
const frame = document.querySelector("iframe");
frame.onload = async () => {
  const page = frame.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent);
  const box = (node) => node.getBoundingClientRect();
  let answer;
  try { answer = { value: await (async () => { %s })() } } catch (error) { answer = { error: String(error) } }
  document.querySelector("pre").textContent = encodeURIComponent(JSON.stringify(answer));
};
</script>
]]

local browser = {}

--- What the JavaScript returns. It has `page`, `all(selector)`, `texts(selector)` and `box(node)`.
--- With `isSlow`, the script may wait for what happens after the page has loaded.
function browser.probe(path, script, width, isSlow)
  return shell.withFiles({ ["host.html"] = HOST:format("file://" .. path, width or 1150, script) }, function(folder)
    local flags = "--headless --no-sandbox --disable-gpu --allow-file-access-from-files --disable-background-networking"
    flags = flags .. (isSlow and " --virtual-time-budget=60000" or "")
    local result = shell.run(
      ("timeout 60 chromium %s --user-data-dir=%s/profile --dump-dom %s/host.html"):format(flags, folder, folder)
    )
    local encoded = assert(result.out:match "<pre>(.+)</pre>", result.err)
    local answer =
      talus.json.decode((encoded:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end)))
    assert(not answer.error, answer.error)
    return answer.value
  end)
end

return browser
