-- The types of the actions that only this system dispatches. They are not public.
return {
  USE_GRANTED = "abilities/useGranted", -- By the effect `use`, whether or not the actor knows the ability.
}
