// What a modelled write answers. It may add the kind of its `entry`, and what else the result `shows`.
export const recorded = { outcome: 'recorded' };
export const duplicate = { outcome: 'duplicate' };
export const refuse = (reason) => ({ outcome: 'refused', reason });
