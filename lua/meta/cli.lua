---@meta
-- The program's private C modules (engine/cli), and the files that are built into it (tools/bundle.lua).

---@class talus.cli.line
---@field call fun(fn: function, ...: any): boolean, ...
---@field edit? fun(prompt: string, historyFile: string, complete: fun(text: string): string?): string|false|nil

---@class talus.cli.process
---@field start fun(program: string, ...: string): userdata
---@field exitCode fun(child: userdata): integer?
---@field stop fun(child: userdata)

---@class talus.cli.unicode
---@field width fun(text: string): integer The columns that it takes in a terminal.
---@field truncate fun(text: string, columns: integer): string As much of its start as fits.

---@alias talus.cli.assets table<string, string> Texts by path.
