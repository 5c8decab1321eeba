onmessage = ({ data: { id, seconds } }) => setTimeout(() => postMessage(id), seconds * 1000);
