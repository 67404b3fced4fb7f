local LAST_TURN = 15

local function is_wolf(villager: Record): boolean
	return villager.role == "Wolf"
end

local function living(): { Record }
	return game.all("villager", { alive = true })
end

local function unmask(villager: Record)
	if not villager.known_as then
		villager.known_as = villager.role
		game.reveal(villager, "everyone", "role")
	end
end

local function put_out(villager: Record, fate: string)
	villager.alive = false
	game.announce(`{villager} {fate}, and was a {villager.role:lower()}.`)
	unmask(villager)
end

-- The one who is named most, with lots for a tie.
local function most_named(named: { Record }, label: string): Record?
	local counts, most = {}, 0
	for _, villager in named do
		counts[villager] = (counts[villager] or 0) + 1
		most = math.max(most, counts[villager])
	end
	local leaders = {}
	for villager, count in counts do
		if count == most then
			table.insert(leaders, villager)
		end
	end
	return if #leaders > 1 then game.shuffle(leaders, label)[1] else leaders[1]
end

function setup()
	local players = game.shuffle(game.players(), "the roles")
	local size = if #players >= 13 then 3 elseif #players >= 8 then 2 else 1
	local roles = table.create(size, "Wolf")
	table.insert(roles, "Seer")
	if #players >= 6 then
		table.insert(roles, "Warden")
	end
	for at, villager in players do
		villager.role = roles[at] or "Farmer"
		game.tell(villager, `You are a {villager.role:lower()}.`)
	end
	local pack = game.all("villager", { role = "Wolf" })
	if #pack > 1 then
		game.reveal(pack, pack, "role")
	end
	local seer = table.remove(players, size + 1)
	game.reveal(game.shuffle(players, "the seer’s dream")[1], seer, "role")
	game.announce(if size == 1 then "One of the village is a wolf." else `{size} of the village are wolves.`)
end

-- It sees only what the player does, so a role that they do not know is nil.
function check(order)
	if order.verb == "hunt" and is_wolf(order.prey) then
		return `{order.prey} is one of the pack.`, "hunting"
	elseif order.verb == "watch" and order.suspect.role then
		return `You know what {order.suspect} is.`, "watching"
	elseif order.verb == "expose" and not order.suspect.role then
		return `You have not watched {order.suspect}.`, "watching"
	elseif order.verb == "expose" and order.suspect.known_as then
		return `Everyone knows what {order.suspect} is.`, "watching"
	elseif order.verb == "guard" and order.side.guarded == order.ward then
		return `You guarded {order.ward} last night.`, "guarding"
	end
	return nil
end

local function day()
	for _, villager in game.all("villager") do
		villager.accused = nil
	end
	local suspects = {}
	for _, order in game.orders("accuse") do
		game.answer(order)
		if order.side.alive and order.suspect.alive then
			order.side.accused = order.suspect
			game.announce(`{order.side} accuses {order.suspect}.`)
			table.insert(suspects, order.suspect)
		end
	end
	local suspect = most_named(suspects, "a tied vote")
	if suspect then
		put_out(suspect, "is driven out")
	else
		game.announce("Nobody is accused.")
	end
end

local function night()
	for _, warden in game.all("villager", { role = "Warden" }) do
		warden.guarded = nil
	end
	local guarded, hunted = {}, {}
	for _, order in game.orders() do
		if order.verb == "note" then
			continue
		end
		game.answer(order)
		if not order.side.alive then
			continue
		elseif order.verb == "guard" then
			order.side.guarded = order.ward
			guarded[order.ward] = true
		elseif order.verb == "hunt" and order.prey.alive then
			table.insert(hunted, order.prey)
		elseif order.verb == "watch" then
			game.reveal(order.suspect, order.side, "role")
		elseif order.verb == "expose" then
			game.announce(`{order.side} is the seer, and has seen that {order.suspect} is a {order.suspect.role:lower()}.`)
			unmask(order.side)
			unmask(order.suspect)
		end
	end
	local prey = most_named(hunted, "a divided pack")
	if prey and not guarded[prey] then
		put_out(prey, "is taken in the night")
	else
		game.announce("Everyone sees the morning.")
	end
end

function resolve()
	local players = game.players()
	for _, villager in living() do
		if not table.find(players, villager) then
			put_out(villager, "leaves the village")
		end
	end
	if game.phase == "day" then
		day()
	else
		night()
	end
end

function team(villager)
	return if is_wolf(villager) then "Wolves" else "Village"
end

function winners()
	local wolves, winning = #game.all("villager", { alive = true, role = "Wolf" }), nil
	if wolves > 0 and 2 * wolves >= #living() then
		winning = "Wolves"
	elseif wolves == 0 or (game.turn >= LAST_TURN and game.phase == "night") then
		winning = "Village"
	else
		return nil
	end
	local members = {}
	for _, villager in game.all("villager") do
		if team(villager) == winning then
			table.insert(members, villager)
		end
	end
	return members
end

-- Votes count for more together, and bots cannot talk. So the pack has a list of marks, which only it can work out.
local function appetite(prey: Record): number
	local everyone, secret = game.all("villager"), 3 * game.turn
	for at, villager in everyone do
		secret += if is_wolf(villager) then at else 0
	end
	return if is_wolf(prey) then -20 else (table.find(everyone, prey) + secret) % #everyone
end

-- How the village stands. For a wolf, the same upside down.
function score(side)
	local WORTH = { Farmer = 3, Warden = 4, Seer = 7, Wolf = -12 }
	local standing = 0
	for _, villager in game.all("villager") do
		if villager.alive then
			standing += WORTH[villager.role]
			if villager.known_as then
				standing += if is_wolf(villager) then 8 else -1
			end
		end
		if villager.accused and is_wolf(villager.accused) then
			standing += if villager.accused.known_as then 6 else 3
		end
	end
	if is_wolf(side) then
		return (if side.accused then 20 * appetite(side.accused) else 0) - standing
	end
	return standing
end
