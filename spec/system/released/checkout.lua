-- A release's files, corrected and built, in a folder under the build's.
local lu = require "luaunit"
local shell = require "spec.support.shell"

local function must(command)
  local result = shell.run(command)
  lu.assertEquals(result.code, 0, command .. "\n" .. result.err)
  return result.out
end

local function export(commit, folder)
  must(("git cat-file -e %s || git fetch --quiet --unshallow"):format(commit))
  must(("mkdir -p %s && git archive %s | tar -x -C %s"):format(folder, commit, folder))
end

local function correct(root, edit)
  local path = root .. "/" .. edit.file
  local text = shell.read(path)
  local first, last = text:find(edit.was, 1, true)
  lu.assertNotNil(first, ("%s does not have the text to correct: %s"):format(edit.file, edit.was))
  local file = assert(io.open(path, "wb"))
  file:write(text:sub(1, first - 1), edit.is, text:sub(last + 1))
  file:close()
end

--- Authors are told to copy rule systems, so the copies and their specs become part of the release.
local COPY_RULES = [[cd %s && cp -r rules copied && cp -r spec/rules spec/copied &&
  find copied spec/copied -name '*.lua' | xargs sed -i 's/talus\.rules\./copied./g']]

--- An author may also copy one system by itself, which still requires the rest from Talus.
local COPY_EACH_ALONE = [[cd %s && cp -r rules alone && cp -r spec/rules spec/alone &&
  sed -i 's/talus\.rules\./alone./g' spec/alone/*.lua &&
  for system in $(cd rules && ls -d */ | tr -d /); do
    sed -i "s/talus\.rules\.$system/alone.$system/g" alone/$system/*.lua || exit
  done]]

--- Returns the folder of the corrected files, and that of the release's own build.
return function(release, build)
  local folder = ("%s/released/%s"):format(build, release.commit:sub(1, 7))
  local built, root = folder .. "/built", folder .. "/files"
  export(release.commit, shell.quote(built))
  must(("MAKEFLAGS= make -s -j$(nproc) -C %s WERROR= all luajit"):format(shell.quote(built)))

  must("rm -rf " .. shell.quote(root))
  export(release.commit, shell.quote(root))
  for _, correction in ipairs(release.corrections) do
    lu.assertIsString(correction.reason, "a correction needs a reason")
    if correction.file then correct(root, correction) end
  end
  must(COPY_RULES:format(shell.quote(root)))
  must(COPY_EACH_ALONE:format(shell.quote(root)))
  return root, built .. "/build"
end
