if vim.g.loaded_yanxi then
  return
end
vim.g.loaded_yanxi = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("Yanxi needs Neovim 0.11 or later", vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command("Yanxi", function(given)
  require("yanxi.commands").run(given.args)
end, {
  nargs = "*",
  desc = "List Yanxi's findings, or run one of its tools",
  complete = function(lead, line, cursor)
    return require("yanxi.commands").complete(lead, line:sub(1, cursor))
  end,
})

-- Neovim only logs a server whose command is missing, which would look like a project with no findings.
vim.api.nvim_create_autocmd("FileType", {
  group = vim.api.nvim_create_augroup("yanxi", {}),
  callback = function(event)
    local clients = require("yanxi.clients")
    local problem = clients.root_served(event.buf) and clients.missing_command()
    if problem then
      vim.notify_once("Yanxi: " .. problem, vim.log.levels.WARN)
    end
  end,
})

vim.lsp.enable("yanxi")
