-- Drives the language server through Neovim's own client: takes the steps in steps.json, and writes results.json.
local steps = vim.fn.json_decode(vim.fn.readfile('steps.json'))
local MARK = '‸'
local heard, exit_code = {}, nil

local client = vim.lsp.start_client({
  cmd = { vim.env.SEGUE, 'lsp' },
  root_dir = vim.fn.getcwd(),
  flags = { debounce_text_changes = 0 },
  on_exit = function(code) exit_code = code end,
  handlers = {
    ['textDocument/publishDiagnostics'] = function(err, result, ...)
      vim.lsp.diagnostic.on_publish_diagnostics(err, result, ...)
      heard[vim.uri_to_fname(result.uri)] = true
    end,
  },
})
vim.wait(60000, function() return (vim.lsp.get_client_by_id(client) or {}).initialized end)

---@param method string
local function ask(method)
  local answer = vim.lsp.buf_request_sync(0, 'textDocument/' .. method, vim.lsp.util.make_position_params(0, 'utf-16'), 60000)
  assert(not answer[client].error, vim.inspect(answer))
  return answer[client].result
end

local function line() return vim.api.nvim_get_current_line() end

local actions = {}

---@param name string
function actions.open(name)
  vim.cmd('edit ' .. vim.fn.fnameescape(name))
  vim.lsp.buf_attach_client(0, client)
end

function actions.close() vim.cmd('bdelete!') end

---@param keys string
function actions.keys(keys) vim.cmd('normal! ' .. keys) end

-- Replaces the buffer without saving it, and puts the cursor at the mark.
---@param text string
function actions.type(text)
  local lines, cursor = vim.split(text, '\n', { plain = true }), { 1, 0 }
  for row, content in ipairs(lines) do
    local column = content:find(MARK, 1, true)
    if column then lines[row], cursor = content:gsub(MARK, ''), { row, column - 1 } end
  end
  vim.api.nvim_buf_set_lines(0, 0, -1, false, lines)
  vim.api.nvim_win_set_cursor(0, cursor)
end

-- Each as its code and the text that Neovim marks.
---@param name string
function actions.diagnostics(name)
  local path, found = vim.fn.fnamemodify(name, ':p'), {}
  -- Once a request is answered, all that was said about earlier texts has been heard. A save then makes it speak again.
  ask('hover')
  heard[path] = nil
  vim.lsp.get_client_by_id(client).notify('textDocument/didSave', { textDocument = { uri = vim.uri_from_bufnr(0) } })
  assert(vim.wait(60000, function() return heard[path] end), 'no diagnostics for ' .. name)
  local buffer = vim.fn.bufnr(path)
  vim.fn.bufload(buffer)
  for _, diagnostic in ipairs(vim.diagnostic.get(buffer)) do
    local content = vim.api.nvim_buf_get_lines(buffer, diagnostic.lnum, diagnostic.lnum + 1, true)[1]
    table.insert(found, diagnostic.code .. ' ' .. content:sub(diagnostic.col + 1, diagnostic.end_col))
  end
  return table.concat(found, '; ')
end

-- Waits, with no prompting, until the buffer has so many diagnostics, and gives their messages.
---@param count string
function actions.await(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == tonumber(count) end), 'no news')
  return table.concat(vim.tbl_map(function(diagnostic) return diagnostic.message end, vim.diagnostic.get(0)), '; ')
end

function actions.labels()
  return table.concat(vim.tbl_map(function(item) return item.label end, ask('completion') or {}), ' ')
end

---@param label string
function actions.accept(label)
  for _, item in ipairs(ask('completion') or {}) do
    if item.label == label then vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), 'utf-16') end
  end
  return line()
end

function actions.hover()
  local hover = ask('hover')
  return hover and hover.contents.value or ''
end

-- The file that it leads to, and the rest of the line from the cursor.
function actions.definition()
  local location, from = ask('definition'), vim.api.nvim_get_current_buf()
  if not location then return '' end
  vim.lsp.util.jump_to_location(location, 'utf-16')
  local place = vim.fn.expand('%:t') .. ' ' .. line():sub(vim.api.nvim_win_get_cursor(0)[2] + 1)
  vim.api.nvim_set_current_buf(from)
  return place
end

vim.o.hidden, vim.o.virtualedit = true, 'onemore'
local results = {}
for _, step in ipairs(steps) do
  results[#results + 1] = actions[step[1]](step[2])
end
vim.lsp.stop_client(client)
assert(vim.wait(60000, function() return exit_code == 0 end), 'the server did not end well')
vim.fn.writefile({ vim.fn.json_encode(results) }, 'results.json')
