"""Logistic regression by gradient descent. X has a row for each example; y holds 0s and 1s."""

import numpy as np


def sigmoid(z):
    """The logistic function of each element of z."""
    return 1 / (1 + np.exp(-z))


def loss(X, y, w):
    """The mean cross-entropy of the weights w, with natural logarithms."""
    p = sigmoid(X @ w)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def gradient(X, y, w):
    """The gradient of the loss with respect to w."""
    return X.T @ (sigmoid(X @ w) - y) / len(y)


def fit(X, y, rate=0.5, steps=200):
    """The weights after so many steps of gradient descent from zero."""
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w -= rate * gradient(X, y, w)
    return w


def predict(X, w):
    """1 for each row whose probability is at least one half, and 0 for the others."""
    return (sigmoid(X @ w) >= 0.5).astype(int)
