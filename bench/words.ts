export const s = (time) => `${time.toFixed(2)} s`;
export const times = (ratio) => `${ratio.toFixed(2)}×`;
export const goal = (text, isMet) => `(goal: ${text}, ${isMet ? 'met' : 'MISSED'})`;
