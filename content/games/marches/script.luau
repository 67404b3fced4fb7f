local LANDS_TO_WIN = 8
local LAST_TURN = 12
local MOST_STRENGTH = 8
local MOST_WALLS = 3
local MOST_ARMIES = 4
local MUSTER_GRAIN = 6
local HUNGER = 2

local function armies_of(house: Record): { Record }
	return game.all("army", { owner = house })
end

function setup()
	for _, house in game.all("house") do
		local home = game.all("region", { owner = house })[1]
		if home and #armies_of(house) == 0 then
			game.add("army", `{home} Guard`, { owner = house, region = home, strength = 3 })
			game.add("army", `{home} Riders`, { owner = house, region = home, strength = 2 })
		end
	end
end

-- It sees only what the player does, and their earlier orders.
function check(order)
	if order.verb == "march" and order.destination == order.army.region then
		return `{order.army} is there already.`, "marching"
	elseif order.verb == "fortify" and order.region.walls >= MOST_WALLS then
		return `A region can have at most {MOST_WALLS} walls.`, "building"
	elseif order.verb == "muster" and #armies_of(order.side) >= MOST_ARMIES then
		return `A house can have at most {MOST_ARMIES} armies.`, "mustering"
	elseif order.verb == "recruit" then
		local strength = order.army.strength + order.amount
		for _, earlier in game.orders("recruit") do
			strength += if earlier.army == order.army then earlier.amount else 0
		end
		if strength > MOST_STRENGTH then
			return `An army can have at most {MOST_STRENGTH} strength.`, "building"
		end
	end
	return nil
end

-- The strength of each house that would fight for a region.
local function forces_in(region: Record, armies: { Record }): ({ [Record]: number }, number)
	local forces, houses = {}, 0
	local function add(house: Record, strength: number)
		houses += if forces[house] then 0 else 1
		forces[house] = (forces[house] or 0) + strength
	end
	for _, army in armies do
		add(army.owner, army.strength)
	end
	if region.owner and region.walls > 0 then
		add(region.owner, region.walls)
	end
	return forces, houses
end

-- Returns the house that wins, if one does.
local function battle(region: Record, forces: { [Record]: number }): Record?
	local winner, best, accounts = nil, 0, {}
	for house, strength in forces do
		local die = game.roll("d6", `{house} at {region}`)
		game.tell(house, `At {region} you roll {die}, and add {strength}.`)
		table.insert(accounts, `{house} {die + strength}`)
		if die + strength > best or (die + strength == best and house == region.owner) then
			winner, best = house, die + strength
		elseif die + strength == best and winner ~= region.owner then
			winner = nil
		end
	end
	local result = if winner then `{winner} holds the field` else "Nobody holds the field"
	game.announce(`Battle at {region}: {table.concat(accounts, ", ")}. {result}.`)
	if winner then
		winner.renown += 1
	end
	return winner
end

local function fall_back(army: Record, origin: Record?)
	local refuge = if origin and origin.owner == army.owner then origin else nil
	for _, region in game.neighbours(army.region) do
		refuge = refuge or (if region.owner == army.owner then region else nil)
	end
	army.strength -= 1
	if refuge and army.strength > 0 then
		army.region = refuge
	else
		game.announce(`{army} of {army.owner} is destroyed at {army.region}.`)
		game.remove(army)
	end
end

local function march()
	local origins, present, beaten = {}, {}, {}
	for _, order in game.orders("march") do
		origins[order.army] = order.army.region
		order.army.region = order.destination
		game.answer(order)
	end
	for _, army in game.all("army") do
		present[army.region] = present[army.region] or {}
		table.insert(present[army.region], army)
	end
	for region, armies in present do
		local forces, houses = forces_in(region, armies)
		local holder = if houses > 1 then battle(region, forces) else armies[1].owner
		if holder and holder ~= region.owner then
			region.owner = holder
			region.walls = math.max(region.walls - 1, 0)
		end
		for _, army in armies do
			if army.owner ~= holder then
				table.insert(beaten, army)
			end
		end
	end
	-- Only now is it known who holds what.
	for _, army in beaten do
		fall_back(army, origins[army])
	end
end

-- The oldest armies eat first.
local function feed(armies: { Record })
	for _, army in armies do
		if army.owner.grain > 0 then
			army.owner.grain -= 1
		elseif army.strength > HUNGER then
			army.strength -= HUNGER
			game.tell(army.owner, `{army} goes hungry, and some desert.`)
		else
			game.announce(`{army} of {army.owner} goes unfed, and disbands.`)
			game.remove(army)
		end
	end
end

local function muster()
	for _, order in game.orders("muster") do
		if order.region.owner == order.side then
			order.side.grain -= MUSTER_GRAIN
			local army = game.add("army", `{order.region} Levy`, { owner = order.side, region = order.region, strength = 2 })
			game.answer(order, `{army} takes the field.`)
		else
			game.answer(order, `{order.region} has fallen, and nobody came.`)
		end
	end
end

local function omen()
	local text, die = game.consult("omens", "the omen")
	game.announce(`{text}.`)
	for _, house in game.all("house") do
		if die == 1 then
			house.grain = math.max(house.grain - 2, 0)
		elseif die == 6 then
			house.gold += 2
		end
	end
end

-- Grain and gold come in afterwards, by the design's routines.
function resolve()
	for _, order in game.orders() do
		if order.verb == "recruit" or order.verb == "fortify" then
			game.carry_out(order)
		end
	end
	march()
	local veterans = game.all("army")
	muster()
	feed(veterans)
	omen()
end

function winners()
	local leaders, best, landed = {}, -1, 0
	for _, house in game.players() do
		landed += math.sign(house.lands)
		local standing = 1000 * house.lands + house.renown
		if standing > best then
			leaders, best = { house }, standing
		elseif standing == best then
			table.insert(leaders, house)
		end
	end
	local is_over = landed <= 1 or game.turn >= LAST_TURN or leaders[1].lands >= LANDS_TO_WIN
	return if is_over then leaders else nil
end

-- Land counts most. An army counts for the land that it could take next, if the harvest can feed it.
function score(house)
	local armies, total, harvest, threats, guards = armies_of(house), 12 * house.lands, 0, {}, {}
	for _, rival in game.players() do
		total -= if rival ~= house then 0.4 * rival.lands * rival.lands else 0
	end
	for _, army in game.all("army") do
		guards[army.region] = (guards[army.region] or 0) + army.strength
		for _, region in if army.owner ~= house then game.neighbours(army.region) else {} do
			threats[region] = true
		end
	end
	for _, region in game.all("region", { owner = house }) do
		harvest += region.grain
		total += 2.5 * region.grain + (if threats[region] then 2 else 0.5) * math.sqrt(region.walls)
	end
	for at, army in armies do
		local best = 0
		for _, region in game.neighbours(army.region) do
			local defence = region.walls + (guards[region] or 0)
			local odds = if defence == 0 then 1 else math.clamp(0.4 + 0.14 * (army.strength - defence), 0, 1)
			best = math.max(best, if region.owner ~= house then odds * (4 + region.grain) else 0)
		end
		total += (if at < harvest then 8 else 1) + 1.1 * army.strength + best
	end
	local is_saving = #armies < math.min(MOST_ARMIES, harvest - 1)
	return total + (if is_saving then 0.9 else 0.1) * math.min(house.grain, MUSTER_GRAIN + #armies + harvest)
end
